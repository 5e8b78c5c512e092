#set page(width: auto, height: auto, margin: 0pt)
#set text(font: ("Liberation Sans", "Arial", "Helvetica", "DejaVu Sans", "Noto Sans", "Libertinus Serif"))
#image(bytes(sys.inputs.svg), format: "svg")
