// The API key, and the dialog that asks for it.

const STORED = "unchart-key";
const dialog = document.getElementById("key-dialog");
const input = document.getElementById("key");

export function apiKey() {
  return sessionStorage.getItem(STORED) ?? "";
}

/** Resolves to whether a key was saved. */
export function askForKey(reason = "") {
  document.getElementById("key-reason").textContent = reason;
  if (!dialog.open) {
    input.value = apiKey();
    dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "save"), { once: true });
  });
}

dialog.addEventListener("close", () => {
  if (dialog.returnValue === "save") sessionStorage.setItem(STORED, input.value.trim());
});
