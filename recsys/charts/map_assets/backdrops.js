// What a map stands on while it has no tiles: streets, or the world's towns.
const Backdrops = (() => {
  const GREY = "#8a8f98";
  const NAMES_A_TILE = 4;
  const FIRST_ZOOM_WITH_NAMES = 4;

  // Leaflet keeps a renderer until the map goes, so all streets share one.
  const canvas = L.canvas({ pane: "backdrop", padding: 0.4 });

  function streets(paths, attribution) {
    const style = { color: GREY, opacity: 0.4, weight: 1, interactive: false };
    return L.polyline(paths, { ...style, renderer: canvas, attribution });
  }

  // The largest towns are named, unless the name would cross another or the tile's edge.
  function nameTowns(pen, towns, size) {
    const placed = [];
    Object.assign(pen, { globalAlpha: 1, font: "11px system-ui, sans-serif" });
    for (const [x, y, name] of towns) {
      const box = L.bounds([x - 8, y - 12], [x + 12 + pen.measureText(name).width, y + 12]);
      const inside = box.max.x < size + 8 && y > 7 && y < size - 7;
      if (!inside || placed.some((other) => other.intersects(box))) continue;
      pen.fillText(name, x + 4, y + 4);
      if (placed.push(box) === NAMES_A_TILE) return;
    }
  }

  function towns(rows, attribution) {
    // Web Mercator at zoom 0. Leaflet's own projection makes three objects a town, which is slow.
    const across = Float64Array.from(rows.map((town) => 128 + (town[1] * 128) / 180));
    const down = Float64Array.from(rows.map((town) => 128 - (128 / Math.PI) * Math.asinh(Math.tan((town[0] * Math.PI) / 180))));
    function createTile({ x: column, y: row, z: zoom }) {
      const size = this.getTileSize().x;
      const tile = document.createElement("canvas");
      tile.width = tile.height = size * devicePixelRatio;
      const pen = Object.assign(tile.getContext("2d"), { fillStyle: GREY, globalAlpha: 0.4 });
      pen.scale(devicePixelRatio, devicePixelRatio);
      const [scale, dot, inside] = [2 ** zoom, Math.min(1.2 + zoom / 4, 3), []];
      for (let town = 0; town < rows.length; town++) {
        const x = across[town] * scale - column * size;
        const y = down[town] * scale - row * size;
        if (x < 0 || y < 0 || x >= size || y >= size) continue;
        pen.fillRect(x - dot / 2, y - dot / 2, dot, dot);
        if (inside.length < 3 * NAMES_A_TILE) inside.push([x, y, rows[town][2]]);
      }
      if (zoom >= FIRST_ZOOM_WITH_NAMES) nameTowns(pen, inside, size);
      return tile;
    }
    return Object.assign(L.gridLayer({ pane: "backdrop", attribution }), { createTile });
  }

  async function update(map) {
    const wanted = map.plain ? map.wantedBackdrop : undefined;
    if (wanted?.file === map.backdropFile) return;
    map.backdropFile = wanted?.file;
    const answer = wanted && (await fetch(wanted.file));
    const data = answer?.ok && (await answer.json());
    if (wanted?.file !== map.backdropFile) return;
    map.backdropLayer?.remove();
    map.backdropLayer = data ? { streets, towns }[wanted.of](data, wanted.credit).addTo(map) : undefined;
  }

  return { update };
})();
