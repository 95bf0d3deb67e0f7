// What the handout and the worksheet share.
#let deck = json(bytes(sys.inputs.deck))
#set document(title: deck.title)

// Only for maths that gd_core wrote. On paper its terms go uncoloured.
#let maths(source) = eval(source, mode: "math", scope: deck.meanings.map(name => (name, x => x)).to-dict())

#let shrunk(body) = layout(room => {
  let size = measure(body)
  scale(calc.min(1, room.width / calc.max(size.width, 1pt)) * 100%, reflow: true, box(width: size.width, body))
})

#let formula(run) = shrunk(if run.formula == none { run.function } else { maths(run.formula) })

#let method(run) = {
  par({
    show regex("[ηβ][^,]*"): box // A line must not end inside a setting.
    run.settings
  })
  for rule in run.rules { block(maths("display(" + rule + ")")) }
  if run.remark != "" { par(run.remark) }
}

// From the row `blank-from` on, whatever can be worked out is left empty.
#let steps(run, blank-from: calc.inf, ..style) = table(
  columns: (auto,) + (1fr,) * (run.header.len() - 1),
  align: right + horizon,
  ..style,
  table.header(..run.header.map(name => shrunk(strong(name)))),
  ..for (index, row) in run.rows.enumerate() {
    row.enumerate().map(((column, cell)) => if index < blank-from or column not in run.derived { shrunk(cell) })
  },
)
