// Light or dark: the system's choice, until the user makes one. It is no module, because those
// run after the first paint, which would flash in the wrong colours.

{
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");

  // A browser that blocks storage throws at the first touch of it.
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  function show(theme) {
    dataset.theme = theme;
    dispatchEvent(new Event("themechange"));
  }

  const follow = () => show(stored((storage) => storage.getItem("theme")) ?? systemTheme());

  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    const theme = dataset.theme === "dark" ? "light" : "dark";
    stored((storage) =>
      theme === systemTheme() ? storage.removeItem("theme") : storage.setItem("theme", theme),
    );
    show(theme);
  });
  system.addEventListener("change", follow);
  follow();
}
