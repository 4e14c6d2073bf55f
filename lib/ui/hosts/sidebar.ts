// The editor's plugin imports this module when its tab is first shown, and supplies the host.
export { mount, mountReplay } from '../app/mount';
