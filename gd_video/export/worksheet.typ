#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(11pt)
#show heading: set block(below: 0.9em)

#let tasks(answered) = for (index, run) in deck.tasks.enumerate() {
  block(breakable: false, above: 2em, {
    heading(level: 2, str(index + 1) + ". " + run.heading)
    if answered {
      steps(run, stroke: 0.4pt + gray)
    } else {
      formula(run)
      method(run)
      // The first step is a worked example, unless it is the only one.
      steps(run, blank-from: calc.min(2, run.rows.len() - 1), rows: 8mm, stroke: 0.4pt + gray)
    }
  })
}

#grid(columns: (1fr, auto), gutter: 1em, align: bottom, heading(deck.title), [#deck.name #box(line(length: 5cm, stroke: 0.4pt))])
#deck.task
#tasks(false)
#pagebreak()
#heading(deck.answers)
#tasks(true)
