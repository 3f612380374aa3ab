# Describes one Wormhole card to ttnn, so that it converts tensors on a machine that has none.
arch: {0: wormhole_b0}
chips: {0: [0, 0, 0, 0]}
chips_with_mmio: [{0: 0}]
ethernet_connections: []
harvesting: {0: {noc_translation: true, harvest_mask: 1}}
boards: [[{board_id: 72059243305369601}, {board_type: n150}, {chips: [0]}]]
