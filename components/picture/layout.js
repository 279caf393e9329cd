// Where each photo goes. Pure geometry, in pixels from a panel's top left.

const MOST_CORNERS = 10
const LABEL_HEIGHT = 20
const FILLED = 0.37 // the share of a panel that its photos cover

/** A corner for each class. With more classes than fit, there are two: right and wrong. */
function cornerNames(classes) {
  return classes.length <= MOST_CORNERS ? classes : ["right", "wrong"]
}

/** The corners of a polygon that fills the panel, and the grid of cells that photos sit in. */
function panelGeometry(width, height, cornerCount, photoCount, labelWidths, labelHeight = LABEL_HEIGHT) {
  const crowding = cornerCount > 6 ? 0.8 : 1
  const side = Math.floor(Math.sqrt((FILLED * crowding * width * height) / Math.max(photoCount, 12)))
  const radius = Math.min(side * (0.62 * Math.sqrt(photoCount / cornerCount) + 0.05), width / 4, height / 3)
  const start = cornerCount === 2 ? Math.PI : -Math.PI / 2 - (cornerCount % 2 ? 0 : Math.PI / cornerCount)
  const angles = Array.from({ length: cornerCount }, (_, k) => start + (2 * Math.PI * k) / cornerCount)
  const xs = stretched(angles.map(Math.cos), radius, width - radius)
  const ys = stretched(angles.map(Math.sin), radius + labelHeight, height - radius - labelHeight)
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length
  const centre = { x: mean(xs), y: mean(ys) }

  const corners = xs.map((x, k) => {
    const y = ys[k], half = labelWidths[k] / 2
    const label = { x: Math.min(Math.max(x, half), width - half), half }
    label.y = y + (y <= centre.y + 1 ? -1 : 1) * (radius + labelHeight / 2)
    return { x, y, label }
  })

  const cells = []
  const [columns, rows] = [Math.floor(width / side), Math.floor(height / side)]
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const x = width / 2 + (column - (columns - 1) / 2) * side
      const y = height / 2 + (row - (rows - 1) / 2) * side
      const underLabel = ({ label }) =>
        Math.abs(label.x - x) < label.half + side * 0.4 && Math.abs(label.y - y) < labelHeight * 0.4 + side * 0.4
      if (!corners.some(underLabel)) cells.push({ x, y })
    }
  }
  return { side, radius, centre, corners, cells }
}

function stretched(values, from, to) {
  const low = Math.min(...values), span = Math.max(...values) - low
  return values.map((value) => from + (to - from) * (span < 1e-6 ? 0.5 : (value - low) / span))
}

/**
 * A cell for each photo: the free one nearest to its point on the line from the centre (a guess) to its
 * corner (certainty). Surer photos choose first, in coarse steps, so that a settled pile stays still.
 */
function arrange({ centre, corners, cells }, answers) {
  const free = new Set(cells), places = []
  const step = ({ sureness }) => Math.round(sureness * 6) / 6
  const order = [...answers.keys()].sort((a, b) => step(answers[b]) - step(answers[a]))
  for (const photo of order) {
    const corner = corners[answers[photo].corner], share = step(answers[photo])
    const x = centre.x + share * (corner.x - centre.x), y = centre.y + share * (corner.y - centre.y)
    let nearest = { x, y }, least = Infinity
    for (const cell of free) {
      const distance = Math.hypot(cell.x - x, cell.y - y)
      if (distance < least) [nearest, least] = [cell, distance]
    }
    free.delete(nearest)
    places[photo] = nearest
  }
  return places
}
