// What the layers of recsys/charts/maps.py do in the browser.
// Text from data is only ever set as textContent, so it is never read as markup.
const Reelroute = (() => {
  const TILE_PATIENCE_MS = 5000;
  const ARROW_GAP_PX = 110;
  const NAME_GAP_PX = 2;
  const FIT = { padding: [44, 44], maxZoom: 16, animate: false };

  function element(tag, className, text = "") {
    const node = L.DomUtil.create(tag, className);
    node.textContent = text;
    return node;
  }

  function control(position, node) {
    return Object.assign(L.control({ position }), { onAdd: () => node });
  }

  // A layer that draws nothing itself, but acts while its group is on the map.
  function effect(onAdd, onRemove = () => {}) {
    return Object.assign(new L.Layer(), { onAdd, onRemove });
  }

  // The time makes a second click on one spot a new value.
  function report(map, latlng, pin = null, action = null) {
    if (!map.reportsClicks) return;
    const { lat, lng } = latlng.wrap();
    window.Streamlit.setComponentValue({ lat, lon: lng, pin, action, at: Date.now() });
  }

  function followTheme(map) {
    const apply = () => {
      const [red] = getComputedStyle(document.body).color.match(/\d+/);
      map.getContainer().classList.toggle("rr-dark", red > 128);
    };
    apply();
    window.addEventListener("message", apply);
  }

  function background(map, { url, credit }) {
    const notice = element("div", "rr-notice");
    notice.setAttribute("role", "status");
    control("topright", notice).addTo(map);
    const explain = (reason) => {
      notice.textContent = reason && `Plain background: ${reason}`;
      map.getContainer().classList.toggle("rr-plain", Boolean(reason));
      map.plain = Boolean(reason);
      Backdrops.update(map);
    };
    if (!url) return explain("offline mode is on.");

    let loaded = 0;
    let timer;
    L.tileLayer(url, { maxZoom: 19, attribution: credit, referrerPolicy: "origin" })
      .on("loading", () => {
        loaded = 0;
        clearTimeout(timer);
        timer = setTimeout(() => loaded || explain("the map server is slow."), TILE_PATIENCE_MS);
      })
      .on("tileload", () => loaded++ || explain(""))
      .on("load", () => {
        clearTimeout(timer);
        if (!loaded) explain("the map server cannot be reached.");
      })
      .addTo(map);
  }

  function start(map, { tiles, reportsClicks }) {
    map.reportsClicks = reportsClicks;
    map.createPane("backdrop").style.zIndex = 150;
    map.attributionControl.setPrefix(false);
    L.control.scale({ imperial: false }).addTo(map);
    followTheme(map);
    map.pins = new Map();
    window.addEventListener("message", ({ data, origin }) => {
      if (origin === location.origin && data?.showPin) show(map, (pin) => pin.name === data.showPin);
    });
    // A frame that was hidden or resized is fitted again, unless the visitor has moved the map.
    for (const gesture of ["pointerdown", "wheel", "keydown"]) {
      map.getContainer().addEventListener(gesture, () => (map.moved = true), true);
    }
    new ResizeObserver(() => {
      map.invalidateSize();
      if (map.framed && !map.moved) map.fitBounds(map.framed, FIT);
    }).observe(map.getContainer());
    // Waiting for the first view saves fetching tiles of a place that nobody asked for.
    setTimeout(() => background(map, tiles));
  }

  function view({ bounds, subject }) {
    return effect((map) => {
      const changed = subject !== map.subject;
      const outgrown = !map.moved && !map.getBounds().contains(bounds);
      Object.assign(map, { subject, framed: bounds, moved: map.moved && !changed });
      if (changed || outgrown) map.fitBounds(bounds, FIT);
    });
  }

  function legend(entries) {
    const box = element("div", "rr-legend");
    for (const [label, colour] of entries) {
      box.appendChild(element("span", "", label)).style.setProperty("--colour", colour);
    }
    const shown = control("bottomright", box);
    return effect((map) => shown.addTo(map), () => shown.remove());
  }

  // Triangles at even steps along the parts of the paths that are in sight.
  function arrowheads(map, paths) {
    const sight = map.getPixelBounds();
    const heads = [];
    let ahead = ARROW_GAP_PX / 2;
    for (const points of paths.map((path) => path.map((point) => map.project(point)))) {
      for (let i = 1; i < points.length; i++) {
        const [from, to] = L.LineUtil.clipSegment(points[i - 1], points[i], sight) || [];
        const length = from?.distanceTo(to);
        if (!length) continue;
        const { x, y } = to.subtract(from).divideBy(length);
        for (; ahead < length; ahead += ARROW_GAP_PX) {
          const corner = ([along, aside]) =>
            map.unproject(from.add([x * (ahead + along) - y * aside, y * (ahead + along) + x * aside]));
          heads.push([[[7, 0], [-5, 6], [-5, -6]].map(corner)]);
        }
        ahead -= length;
      }
    }
    return heads;
  }

  // Runs `action` now and after every pan or zoom.
  function onEachView(action) {
    const run = ({ target }) => queueMicrotask(() => action(target));
    return effect((map) => run({ target: map.on("moveend", run) }), (map) => map.off("moveend", run));
  }

  function lines({ paths, colour, dashed, arrows }) {
    const casing = { weight: 8, className: "rr-casing", interactive: false };
    const route = { color: colour, weight: 4, className: "rr-route", interactive: false };
    const group = L.layerGroup([
      L.polyline(paths, casing),
      L.polyline(paths, { ...route, dashArray: dashed ? "2 9" : null }),
    ]);
    if (!arrows) return group;
    const heads = L.polygon([], { ...route, weight: 1, fillOpacity: 1, className: "rr-arrows" });
    return group.addLayer(heads).addLayer(onEachView((map) => heads.setLatLngs(arrowheads(map, paths))));
  }

  // A rerun takes every layer off and puts new ones on. The pause lets a backdrop outlast that.
  function backdrop(wanted) {
    const want = (value) => (map) => {
      map.wantedBackdrop = value;
      setTimeout(() => Backdrops.update(map));
    };
    return effect(want(wanted), want(undefined));
  }

  function buttons(map, latlng, actions, pin) {
    const row = element("div", "rr-actions");
    for (const action of actions) {
      row.appendChild(element("button", "", action)).addEventListener("click", (event) => {
        event.stopPropagation();
        map.closePopup();
        report(map, latlng, pin, action);
      });
    }
    return row;
  }

  function menu(actions) {
    let dismissing;
    const handlers = {
      // A click that closes a popup should not open another.
      mousedown: ({ target }) => (dismissing = target.getPane("popupPane").querySelector(".leaflet-popup")),
      click: ({ target, latlng }) =>
        dismissing || target.openPopup(buttons(target, latlng, actions), latlng, { closeButton: false }),
      dblclick: ({ target }) => target.closePopup(),
    };
    return effect((map) => map.on(handlers), (map) => map.off(handlers));
  }

  function popup(map, pin) {
    const box = element("div", "rr-popup");
    box.append(element("strong", "", pin.name));
    if (pin.actions) box.append(buttons(map, L.latLng(pin.lat, pin.lon), pin.actions, pin.id));
    for (const line of pin.details ?? []) box.append(element("p", "", line));
    if (pin.note) box.append(element("small", "", pin.note));
    return box;
  }

  const PinIcon = L.DivIcon.extend({
    createIcon() {
      const { pin, named } = this.options;
      const node = element("div", "");
      node.append(element("span", "rr-badge", pin.badge));
      if (named) node.append(" ", element("span", "rr-name", pin.name));
      node.style.setProperty("--colour", pin.colour);
      node.setAttribute("aria-label", `${pin.badge ?? ""} ${pin.name}`.trim());
      this._setIconStyles(node, "icon");
      node.className += pin.badge ? " rr-pin" : " rr-pin rr-dot";
      return node;
    },
  });

  // Leaflet's 3D transform gives each marker a layer of its own, which slows every frame of the page.
  L.Marker.addInitHook(function () {
    const place = this._setPos;
    this._setPos = (point) => {
      place.call(this, point);
      if (this._icon) this._icon.style.transform = `translate(${point.x}px, ${point.y}px)`;
    };
  });

  function marker(pin, named) {
    const size = pin.badge ? 26 : 18;
    const icon = pin.ring ? ring([pin]) : new PinIcon({ pin, named, className: "", iconSize: [size, size] });
    const made = L.marker([pin.lat, pin.lon], { icon, pin, zIndexOffset: pin.badge ? 500 : 0 });
    // Bound on first sight: most of the markers in clusters never get one.
    return made.once("add", () => {
      const choose = () => report(made._map, made.getLatLng(), pin.id);
      made.bindTooltip(() => element("span", "", pin.name), { direction: "top", offset: [0, -10] });
      if (pin.details || pin.actions) {
        made.bindPopup(() => popup(made._map, pin), { maxWidth: 280, maxHeight: 220 });
      }
      if (pin.id === undefined || pin.actions) return;
      made.on("click", choose).on("keypress", (event) => {
        if (event.originalEvent.key === "Enter") choose();
      });
    });
  }

  // A ring in the colours of `pins`, each in proportion.
  function ring(pins) {
    const counts = new Map();
    let total = 0;
    for (const [colour, count] of pins.flatMap((pin) => Object.entries(pin.ring ?? { [pin.colour]: 1 }))) {
      counts.set(colour, (counts.get(colour) ?? 0) + count);
      total += count;
    }
    let turn = 0;
    const arcs = [...counts].sort().map(([colour, n]) => `${colour} 0 ${(turn += n / total)}turn`);
    const node = element("div", "");
    node.append(element("span", "", total < 1000 ? total : `${(total / 1000).toPrecision(2)}k`));
    node.style.background = `conic-gradient(${arcs.join()})`;
    const size = Math.round(28 + 7 * Math.log10(total));
    return L.divIcon({ html: node, className: "rr-cluster", iconSize: [size, size] });
  }

  // Numbered pins that would hide each other step aside, until a closer zoom parts them.
  function spread(map, markers) {
    const placed = [];
    for (const made of markers.filter(({ options }) => options.pin.badge)) {
      const home = map.latLngToLayerPoint(made.getLatLng());
      const around = (step) => L.point(Math.cos(step), Math.sin(step)).multiplyBy(step ? 8 + step : 0);
      const free = (step) => placed.every((other) => other.distanceTo(home.add(around(step))) > 21);
      const shift = around([...Array(30).keys()].find(free) ?? 0).round();
      placed.push(home.add(shift));
      made.getElement()?.style.setProperty("translate", `${shift.x}px ${shift.y}px`);
    }
  }

  // Each name takes the first side of its pin that is free, or else waits for a closer zoom.
  // All is measured before anything moves, since each move would make the browser lay out again.
  function placeNames(map) {
    const find = (selector) => [...map.getContainer().querySelectorAll(selector)];
    const frame = map.getContainer().getBoundingClientRect();
    const taken = find(".rr-pin:not(.rr-dot), .rr-cluster, .leaflet-control, .rr-dot:has(.rr-name)")
      .map((node) => node.getBoundingClientRect());
    const free = (a) =>
      a.left >= frame.left && a.right <= frame.right &&
      taken.every((b) => a.right < b.left || b.right < a.left || a.bottom < b.top || b.bottom < a.top);
    const names = find(".rr-name").map((name) => [name, sidesOf(name)]);
    for (const [name, sides] of names) {
      const side = Object.keys(sides).find((side) => free(sides[side]));
      if (side) taken.push(sides[side]);
      name.dataset.side = side ?? "none";
    }
  }

  // Where map.css would put a name on each side of its pin.
  function sidesOf(name) {
    const { width, height } = name.getBoundingClientRect();
    const pin = name.parentElement.getBoundingClientRect();
    const [centred, level] = [pin.left + (pin.width - width) / 2, pin.top + (pin.height - height) / 2];
    const at = (left, top) => new DOMRect(left, top, width, height);
    return {
      right: at(pin.right + NAME_GAP_PX, level),
      left: at(pin.left - NAME_GAP_PX - width, level),
      above: at(centred, pin.top - NAME_GAP_PX - height),
      below: at(centred, pin.bottom + NAME_GAP_PX),
    };
  }

  // A rerun that nobody asked for, as when a proof ends, must not close a popup with buttons.
  function keepMenu(markers) {
    const reopen = (map) => setTimeout(() => {
      markers.find(({ options }) => options.pin.actions && options.pin.name === map.reading)?.openPopup();
      setTimeout(() => (map.reading = undefined));
    });
    return effect(reopen, (map) => {
      map.reading ??= markers.find((made) => made.isPopupOpen())?.options.pin.name;
    });
  }

  function pins({ columns, rows, clustered, named }) {
    const markers = rows.map((row) =>
      marker(Object.fromEntries(columns.map((name, i) => [name, row[i] ?? undefined])), named));
    const group = clustered
      ? L.markerClusterGroup({
          iconCreateFunction: (cluster) => ring(cluster.getAllChildMarkers().map(({ options }) => options.pin)),
          showCoverageOnHover: false,
          maxClusterRadius: (zoom) => (zoom < 2 ? 60 : zoom < 10 ? 42 : 26),
          animate: false,
        }).addLayers(markers)
      : L.layerGroup(markers);
    const tidying = onEachView((map) => {
      spread(map, markers);
      if (named) placeNames(map);
    });
    const listing = effect((map) => map.pins.set(group, markers), (map) => map.pins.delete(group));
    return L.layerGroup([keepMenu(markers), group, tidying, listing]);
  }

  function show(map, isWanted) {
    for (const [group, markers] of map.pins) {
      const found = markers.find(({ options }) => isWanted(options.pin));
      if (!found) continue;
      return group.zoomToShowLayer ? group.zoomToShowLayer(found, () => found.openPopup()) : found.openPopup();
    }
  }

  function openPin(id) {
    return effect((map) => setTimeout(() => show(map, (pin) => pin.id === id)));
  }

  return { start, view, legend, lines, backdrop, pins, menu, openPin };
})();
