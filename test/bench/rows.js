// A row of the table: what was measured, the product's figure, the peer's, their ratio, and the goal for it.
const faster = (work, ours, peer, least) => ({ work, unit: 'µs', ours, peer, ratio: peer / ours, least });
const higher = (work, ours, peer, least) => ({ work, unit: '/s', ours, peer, ratio: ours / peer, least });
const within = (work, unit, ours, peer, most) => ({ work, unit, ours, peer, ratio: ours / peer, most });

module.exports = { faster, higher, within };
