// The responses for the map's form.

export const MAPPING_RESPONSES = {};
