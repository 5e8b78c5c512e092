// The file that is being worked on: chosen, dropped or pasted.

const TABLE = /\.(csv|tsv|txt|npy)$/i;

/** Calls `onSource({file, isTable, picture})` for each new file. */
export function listenForFiles(onSource) {
  let latest, previous;
  async function open(file) {
    if (!file) return;
    latest = file;
    const isTable = TABLE.test(file.name);
    const picture = isTable ? null : await pictureOf(file);
    if (latest !== file) return;
    if (previous) URL.revokeObjectURL(previous.src);
    previous = picture;
    onSource({ file, isTable, picture });
  }
  listenToPicker(open);
  listenToDrops(open);
  document.addEventListener("paste", (event) => open(event.clipboardData.files[0]));
}

/** The decoded image, or null for what browsers do not show, such as PDF and TIFF. */
export async function pictureOf(blob) {
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  try {
    await image.decode();
    return image;
  } catch {
    URL.revokeObjectURL(image.src);
    return null;
  }
}

/** The picture on white, at most `longest` pixels a side. No colours are blended. */
export function pixelsOf(picture, longest = Infinity) {
  const scale = Math.min(1, longest / Math.max(picture.naturalWidth, picture.naturalHeight));
  const [width, height] = [picture.naturalWidth, picture.naturalHeight].map((side) => Math.ceil(side * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.imageSmoothingEnabled = false;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function listenToPicker(open) {
  const input = document.getElementById("file");
  for (const opener of document.querySelectorAll("[data-opens]")) opener.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    open(input.files[0]);
    input.value = "";
  });
}

function listenToDrops(open) {
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(event.dataTransfer.types.includes("Files"));
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    open(event.dataTransfer.files[0]);
  });
}
