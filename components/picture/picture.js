// The live picture. `live.py` describes its data, and `layout.js` comes before this file.

const REPLAY_MILLISECONDS = 4000
const CURVES = ".st-key-live-curves"
const pictures = new WeakMap()

export default function ({ parentElement, data, setStateValue }) {
  if (!pictures.has(parentElement)) pictures.set(parentElement, new Picture(parentElement))
  const picture = pictures.get(parentElement)
  picture.onChoose = (photo) => setStateValue("photo", photo)
  picture.update(data)
  return () => {
    picture.remove()
    pictures.delete(parentElement)
  }
}

/** As many as stay large enough to make out. */
function photosFor(width) {
  if (width < 250) return 20
  return width < 480 ? 30 : 40
}

const percent = (share) => `${Math.round(100 * share)}%`

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text })
}

/** Show one tile of the sheet, whose rows are the two sets. */
function showTile(target, sheet, set, index) {
  target.style.backgroundImage = `url("${sheet.url}")`
  target.style.backgroundSize = `${100 * sheet.columns}% 200%`
  target.style.backgroundPosition = `${(100 * index) / (sheet.columns - 1)}% ${100 * set}%`
}

class Picture {
  scrubbed = null // the epoch that the slider was left at; null follows the run
  hovered = null // the epoch under the pointer, on a curve
  chosen = null // [set, index] of the photo whose card is open
  listeners = new AbortController()

  constructor(parent) {
    this.root = parent.querySelector(".picture")
    this.find = (selector) => this.root.querySelector(selector)
    this.panels = [...this.root.querySelectorAll(".panel")].map(
      (section, set) => new Panel(section, set, (index) => this.choose([set, index])),
    )
    this.card = new Card(this.find(".card"), () => this.choose(null))
    this.find(".play").onclick = () => (this.replay ? this.stop() : this.play())
    this.find(".scrubber").oninput = ({ target }) => {
      this.stop(Math.min(target.valueAsNumber, this.latest))
    }
    this.find(".changes").onclick = ({ currentTarget }) => {
      currentTarget.ariaPressed = this.root.classList.toggle("only-changes")
    }
    const { signal } = this.listeners
    document.addEventListener("pointerover", (event) => this.hover(event.target), { signal })
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose(null), { signal })
    this.resizing = new ResizeObserver(() => this.draw())
    this.resizing.observe(this.root)
  }

  update(data) {
    const before = this.data
    this.data = data
    this.epochs = Object.keys(data.frames).map(Number)
    this.latest = this.epochs.at(-1) ?? 0
    this.root.classList.toggle("large", data.large)
    this.root.style.setProperty("--height", `${data.height}px`)
    if (before && before.sheet.url !== data.sheet.url) this.choose(null)
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches
    if (!before && data.replay && this.epochs.length > 1 && !calm) this.play()
    else if (before?.run !== data.run || this.scrubbed > this.latest) this.stop(null)
    else this.draw()
  }

  remove() {
    cancelAnimationFrame(this.replay)
    this.listeners.abort()
    this.resizing.disconnect()
  }

  play() {
    const started = performance.now()
    const step = (now) => {
      const share = Math.max(0, now - started) / REPLAY_MILLISECONDS
      if (share >= 1) return this.stop(null)
      const epoch = Math.max(1, Math.ceil(share ** 1.7 * this.latest)) // most happens early
      this.replay = requestAnimationFrame(step)
      if (epoch === this.scrubbed && share > 0) return
      this.scrubbed = epoch
      this.draw()
    }
    step(started)
  }

  stop(epoch = this.scrubbed) {
    cancelAnimationFrame(this.replay)
    this.replay = null
    this.scrubbed = epoch === this.latest && !this.data.kept ? null : epoch
    this.draw()
  }

  /** Vega leaves each mark's row on its element. */
  hover(target) {
    const row = target.closest?.(CURVES) && target.__data__?.datum
    const epoch = row?.hoverable ? row.epoch : null
    if (epoch === this.hovered) return
    this.hovered = epoch
    this.draw()
  }

  choose(photo) {
    if (!photo && !this.chosen) return
    const before = this.chosen
    this.chosen = photo
    this.onChoose(photo)
    this.draw()
    if (photo) this.card.focus()
    else this.panels[before[0]].photos[before[1]]?.focus({ preventScroll: true })
  }

  draw() {
    const { data } = this
    const wanted = this.hovered ?? this.scrubbed ?? (data.kept || this.latest)
    const epoch = this.epochs.findLast((each) => each <= wanted) ?? this.epochs[0] ?? 0
    const frame = data.frames[epoch]
    const changes = epoch === data.kept ? data.changes : null
    this.root.dataset.epoch = epoch
    this.root.classList.toggle("comparing", Boolean(changes))
    this.panels.forEach((panel) => panel.draw(data, frame, changes))
    this.card.draw(data, this.chosen, epoch)

    const still = this.epochs.length < 2
    Object.assign(this.find(".scrubber"), { max: data.epochs, value: epoch, disabled: still })
    Object.assign(this.find(".play"), {
      textContent: this.replay ? "❚❚" : "▶",
      ariaLabel: this.replay ? "Pause" : "Play the epochs",
      disabled: still,
    })
    const counter = `${this.replay ? "Replay:" : "Epoch"} ${epoch} of ${data.epochs}`
    this.find(".epoch").textContent = epoch ? counter : "Not trained yet"
    this.find(".changes").hidden = !data.changes
    this.find(".changes .fixed").textContent = `▲ ${data.changes?.fixed} fixed`
    this.find(".changes .broken").textContent = `▼ ${data.changes?.broken} broken`
    this.markCurves((this.hovered ?? this.scrubbed) && epoch)
  }

  markCurves(epoch) {
    for (const rule of document.querySelectorAll(`${CURVES} .mark-rule line`)) {
      const row = rule.__data__?.datum
      if (row?.hoverable) rule.style.opacity = row.epoch === epoch ? 0.4 : ""
    }
  }
}

class Panel {
  photos = []

  constructor(section, set, onChoose) {
    Object.assign(this, { section, set, field: section.querySelector(".field") })
    this.field.onclick = ({ target }) => target.matches(".photo") && onChoose(this.photos.indexOf(target))
    // One stop for the Tab key, then Up and Down. Left and Right are the presenter's.
    this.field.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
      if (!step) return
      event.preventDefault()
      this.photos.at((this.photos.indexOf(event.target) + step) % this.photos.length).focus()
    }
  }

  draw(data, frame, changes) {
    const { title, labels, total } = data.sets[this.set]
    const { clientWidth: width, clientHeight: height } = this.field
    if (!width) return
    const count = Math.min(labels.length, photosFor(width))
    const shape = JSON.stringify([width, height, count, data.classes, data.sheet.url])
    if (shape !== this.shape) this.build(data, width, height, count)
    this.shape = shape

    const text = (selector, words) => (this.section.querySelector(selector).textContent = words)
    text(".accuracy", frame ? percent(frame.accuracy[this.set]) : "–")
    text(".name", title)
    text(".sample", `${this.set ? "validation" : "training"} accuracy`)
    text(".shown", count < total ? `${count} of ${total.toLocaleString("en")}` : "")
    this.field.ariaLabel = title

    const byClass = this.geometry.trays.length === data.classes.length
    const chance = 1 / data.classes.length
    const answers = this.photos.map((_, index) => {
      if (!frame) return { tray: 0, sureness: 0 }
      const answer = frame.answers[this.set][index], right = answer === labels[index]
      const sureness = Math.max(0, (frame.confidence[this.set][index] / 100 - chance) / (1 - chance))
      const verdict = right ? 0 : 1
      return { answer, right, sureness, tray: byClass ? answer : verdict }
    })
    const places = arrange(this.geometry, answers)
    this.photos.forEach((photo, index) => {
      const { answer, right } = answers[index], wasRight = this.set === 1 ? changes?.was_right[index] : undefined
      photo.style.translate = `${places[index].x}px ${places[index].y}px`
      photo.classList.toggle("wrong", right === false)
      photo.classList.toggle("fixed", right === true && wasRight === false)
      photo.classList.toggle("broken", right === false && wasRight === true)
      const truth = data.classes[labels[index]]
      photo.title = photo.ariaLabel = right === false ? `${truth}, taken for ${data.classes[answer]}` : truth
    })
  }

  build(data, width, height, count) {
    const names = trayNames(data.classes).map((name) => element("span", "label", name))
    const boxes = names.map(() => element("span", "tray"))
    const spokes = names.map(() => element("span", "spoke"))
    this.field.style.setProperty("--widest-label", `${width / traysAcross(names.length)}px`)
    this.field.replaceChildren(...spokes, ...boxes, ...names)
    const widths = names.map((name) => name.offsetWidth)
    this.geometry = panelGeometry(width, height, count, widths, names[0].offsetHeight)
    const { side, half, centre, trays } = this.geometry
    this.field.style.setProperty("--side", `${side}px`)
    this.field.style.setProperty("--tray-width", `${2 * half.x}px`)
    this.field.style.setProperty("--tray-height", `${2 * half.y}px`)
    trays.forEach(({ x, y, label }, k) => {
      names[k].style.translate = `${label.x}px ${label.y}px`
      boxes[k].style.translate = `${x}px ${y}px`
      const [across, down] = [x - centre.x, y - centre.y]
      Object.assign(spokes[k].style, {
        translate: `${centre.x}px ${centre.y}px`,
        rotate: `${Math.atan2(down, across)}rad`,
        width: `${Math.hypot(across, down)}px`,
      })
    })
    this.photos = Array.from({ length: count }, (_, index) => {
      const photo = Object.assign(element("button", "photo"), { tabIndex: index ? -1 : 0 })
      showTile(photo, data.sheet, this.set, index)
      return photo
    })
    this.field.append(...this.photos)
  }
}

class Card {
  constructor(card, onClose) {
    this.card = card
    this.find = (selector) => card.querySelector(selector)
    this.find(".close").onclick = onClose
  }

  focus() {
    this.find(".close").focus({ preventScroll: true })
  }

  draw(data, chosen, epoch) {
    this.card.hidden = !chosen
    if (!chosen) return
    const [set, index] = chosen
    const detail = String(data.detail?.photo) === String(chosen) ? data.detail : null
    const label = data.sets[set].labels[index], answer = data.frames[epoch]?.answers[set][index]
    this.card.classList.toggle("left", set === 1) // beside the panel that the photo is in
    showTile(this.find(".enlarged"), data.sheet, set, index)
    this.find(".enlarged").ariaLabel = data.classes[label]
    let says = `Label: ${data.classes[label]}.`
    if (answer !== undefined) says += ` At epoch ${epoch} it says ${data.classes[answer]}.`
    this.find(".says").textContent = says
    this.find(".credit").textContent = detail?.credit ?? ""

    const bars = (detail?.probabilities[epoch] ?? []).map(([each, probability]) => {
      const bar = element("div", each === label ? "bar true" : "bar")
      bar.style.setProperty("--share", percent(probability))
      bar.append(element("span", "", data.classes[each]), element("b", "", percent(probability)))
      return bar
    })
    this.find(".bars").replaceChildren(...bars)
    this.find(".note").textContent = detail?.note ?? "Looking…"
    this.find(".looked").hidden = !detail?.looked
    if (detail?.looked) this.find(".looked img").src = detail.looked
    this.find(".looked figcaption").textContent = `Where it looked at epoch ${data.kept} (Grad-CAM)`

    const nearest = JSON.stringify(detail?.nearest ?? [])
    if (nearest === this.nearest) return
    this.nearest = nearest
    const figures = (detail?.nearest ?? []).map(({ url, label }) => {
      const figure = element("figure", "")
      figure.append(Object.assign(element("img", ""), { src: url, alt: "" }))
      figure.append(element("figcaption", "", data.classes[label]))
      return figure
    })
    this.find(".nearest").replaceChildren(...figures)
  }
}
