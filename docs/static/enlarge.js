// A tap on a figure shows it at full size, and another tap closes it.
document.addEventListener("click", ({ target }) => {
  const open = document.querySelector("dialog.enlarged");
  if (open) return open.close();
  if (!target.matches("article img")) return;
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
  dialog.append(Object.assign(new Image(), { src: target.src, alt: target.alt }));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
});
