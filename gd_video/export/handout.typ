// A page is the video's 1920 × 1080, at half a point to a pixel.
#set page(width: 960pt, height: 540pt, margin: (x: 38pt, y: 30pt))

#let caption(words) = layout(room => {
  let at(size) = block(width: room.width, align(center, text(size, words)))
  let size = 23pt
  while measure(at(size)).height > room.height { size *= 0.9 }
  at(size)
})

#for lesson in deck.lessons {
  let colour(name) = rgb(lesson.colours.at(name))
  set page(fill: colour("paper"))
  set text(19pt, fill: colour("ink"))
  set par(leading: 0.5em, spacing: 0.9em)

  for (index, slide) in lesson.slides.enumerate() {
    page(margin: 0pt, {
      // The picture shows the title. This is its bookmark.
      if index == 0 { place(hide(heading(lesson.heading))) }
      image(slide.file, width: 100%, height: 100%, alt: slide.alt)
      place(bottom + center, dy: -10pt, box(width: 884pt, height: 60pt, align(horizon, caption(slide.caption))))
    })
  }

  for run in lesson.tables {
    page({
      grid(
        columns: (1fr, 1fr),
        gutter: 24pt,
        align: (left + horizon, right + horizon),
        shrunk(text(28pt, strong(lesson.heading) + h(1em) + text(0.8em, colour("muted"), lesson.table))),
        text(22pt, formula(run)),
      )
      v(0.3em)
      grid(
        columns: (220pt, 1fr),
        gutter: 24pt,
        pad(top: 8pt, method(run)),
        steps(run, inset: 7pt, stroke: (_, y) => (bottom: 0.8pt + colour(if y == 0 { "muted" } else { "grid" }))),
      )
    })
  }
}
