import { mount } from '../app/mount';
import { createPlace } from '../app/place';
import { followAddress } from './address';
import { standaloneHost } from './standalone';

const host = standaloneHost('console');
await host.login.arrive(new URLSearchParams(location.search));

const place = createPlace();
followAddress(place);
mount(document.body.appendChild(document.createElement('div')), host, place);
