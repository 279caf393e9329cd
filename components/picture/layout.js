// Where each photo goes. Pure geometry, in pixels from a panel's top left.

const MOST_TRAYS = 10
const FILLED = 0.3 // the share of a panel that its photos cover, at most
const SURE = 0.8 // a photo is in its tray from this far between chance and certainty
const RIM = 0.25 // around a tray's photos, in photos

/** A tray for each class. With more classes than fit, there are two: right and wrong. */
function trayNames(classes) {
  return classes.length <= MOST_TRAYS ? classes : ["right", "wrong"]
}

/** The trays' places, from 0 to 1 both ways: side by side, at a polygon's corners, or in two rows. */
function trayPlaces(count) {
  const row = (length, y) => Array.from({ length }, (_, k) => [k / (length - 1), y])
  if (count === 2) return row(2, 0.5)
  if (count === 3) return [[0.5, 0], [1, 1], [0, 1]]
  if (count === 5) return [[0.5, 0], [1, 0.4], [0.82, 1], [0.18, 1], [0, 0.4]]
  return [...row(Math.ceil(count / 2), 0), ...row(Math.floor(count / 2), 1)]
}

function traysAcross(count) {
  return Math.max(2, Math.ceil(count / 2))
}

/** The photos' size, and each tray with its label and the cells that its photos may take. */
function panelGeometry(width, height, photoCount, labelWidths, labelHeight) {
  const count = labelWidths.length
  const largest = Math.sqrt((FILLED * width * height) / Math.max(photoCount, 12))
  const held = count === 2 ? 0.8 * photoCount : photoCount / count // either of two may get most of them
  const fitting = Math.round(width / traysAcross(count) / largest - RIM)
  const columns = Math.max(1, Math.min(Math.ceil(Math.sqrt(held)), fitting, count === 2 ? 3 : 4)) // of photos in a tray
  const rows = Math.ceil(held / columns)
  const between = count > 5 ? 3.3 : 2.4 // rows of photos between the upper and lower trays
  const photosDown = count === 2 ? rows + RIM : 2 * (rows + RIM) + between
  const side = Math.floor(
    Math.min(
      largest,
      width / traysAcross(count) / (columns + RIM + 0.1),
      (height - 2 * labelHeight) / photosDown,
    ),
  )
  const half = { x: (side * (columns + RIM)) / 2, y: (side * (rows + RIM)) / 2 }
  const trays = trayPlaces(count).map(([across, down], k) => {
    const x = half.x + across * (width - 2 * half.x)
    const y = half.y + labelHeight + down * (height - 2 * (half.y + labelHeight))
    const label = {
      x: Math.min(Math.max(x, labelWidths[k] / 2), width - labelWidths[k] / 2),
      y: y + (down > 0.5 ? 1 : -1) * (half.y + labelHeight / 2),
      width: labelWidths[k],
    }
    return { x, y, label }
  })
  const mean = (axis) => trays.reduce((sum, tray) => sum + tray[axis], 0) / count

  const isWithin = (cell, middle, across, down) =>
    Math.abs(cell.x - middle.x) < across && Math.abs(cell.y - middle.y) < down
  const coversLabel = (cell) =>
    trays.some(({ label }) => isWithin(cell, label, (label.width + side) / 2, (labelHeight + side) / 2))
  for (const tray of trays) {
    const xs = steps(tray.x - ((columns - 1) * side) / 2, side, width)
    const ys = steps(tray.y - ((rows - 1) * side) / 2, side, height)
    const isInAnother = (cell) =>
      trays.some((other) => other !== tray && isWithin(cell, other, half.x + side / 4, half.y + side / 4))
    tray.cells = ys
      .flatMap((y) => xs.map((x) => ({ x, y, inside: isWithin({ x, y }, tray, half.x, half.y) })))
      .filter((cell) => !coversLabel(cell) && !isInAnother(cell))
  }
  return { side, half, trays, centre: { x: mean("x"), y: mean("y") } }
}

/** The middles of the cells that fit into a length, if one is at `through`. */
function steps(through, side, length) {
  const first = through - side * Math.floor((through - side / 2) / side)
  return Array.from({ length: Math.floor((length - first + side / 2) / side) }, (_, k) => first + k * side)
}

/**
 * A cell for each photo: the free one nearest to its point on the line from the centre (a guess) to its
 * tray (certainty). Surer photos choose first, in coarse steps, so that a settled tray stays still.
 */
function arrange({ side, centre, trays }, answers) {
  const places = []
  const share = (photo) => Math.min(1, Math.round((5 * answers[photo].sureness) / SURE) / 5)
  const apart = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y))
  for (const photo of [...answers.keys()].sort((a, b) => share(b) - share(a))) {
    const tray = trays[answers[photo].tray]
    const toward = (axis) => centre[axis] + share(photo) * (tray[axis] - centre[axis])
    const target = { x: toward("x"), y: toward("y") }
    const detour = (cell) => (share(photo) === 1 && !cell.inside ? 3 * side : 0) // fill the tray first
    const distance = (cell) => Math.hypot(cell.x - target.x, cell.y - target.y) + detour(cell)
    const isFree = (cell) => places.every((taken) => apart(taken, cell) > side * 0.9)
    places[photo] = tray.cells.toSorted((a, b) => distance(a) - distance(b)).find(isFree) ?? target
  }
  return places
}
