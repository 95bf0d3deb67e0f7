// What the handout and the worksheet share.
#let deck = json(bytes(sys.inputs.deck))
#set document(title: deck.title)

// Only for maths that gd_core wrote. On paper its terms go uncoloured.
#let maths(source) = eval(source, mode: "math", scope: deck.meanings.map(name => (name, x => x)).to-dict())

#let shrunk(body) = layout(room => {
  let size = measure(body)
  scale(calc.min(1, room.width / calc.max(size.width, 1pt)) * 100%, reflow: true, box(width: size.width, body))
})

#let about(run) = {
  shrunk(if run.formula == none { run.function } else { maths(run.formula) })
  par(run.settings)
  for rule in run.rules { block(maths("display(" + rule + ")")) }
  if run.remark != "" { par(run.remark) }
}

// From the row `blank-from` on, whatever can be worked out is left empty.
#let steps(run, blank-from: calc.inf, ..style) = table(
  columns: (auto,) + (1fr,) * (run.header.len() - 1),
  align: right + horizon,
  ..style,
  table.header(..run.header.map(strong)),
  ..for (index, row) in run.rows.enumerate() {
    row.enumerate().map(((column, cell)) => if index < blank-from or column not in run.derived { shrunk(cell) })
  },
)
