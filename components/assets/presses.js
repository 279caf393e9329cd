// Streamlit may repeat a button's click, or merge two. So this sends the running total of the steps asked
// for, which means the same however often it arrives, and includes every earlier press.
const keys = {ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1}
const buttons = {"[class*=st-key-stage-next] button": 1, "[class*=st-key-stage-back] button": -1}

export default function ({data: {session}, setStateValue}) {
  if (window.stagePresses?.session !== session) window.stagePresses = {session, total: 0}
  const step = (by) => {
    window.stagePresses.total += by
    setStateValue("presses", {...window.stagePresses})
  }
  const press = (event) => {
    const typing = event.target.matches("textarea, input:not([type=checkbox])")
    if (!keys[event.key] || typing || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    if (!event.repeat) step(keys[event.key])
  }
  const click = (event) => {
    const button = Object.keys(buttons).find((each) => event.target.closest(each))
    if (!button) return
    event.stopPropagation()
    step(buttons[button])
  }
  window.stageListeners?.abort()
  const listeners = (window.stageListeners = new AbortController())
  document.addEventListener("keydown", press, {capture: true, signal: listeners.signal})
  document.addEventListener("click", click, {capture: true, signal: listeners.signal})
  return () => listeners.abort()
}
