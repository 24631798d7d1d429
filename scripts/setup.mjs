import { statSync } from "node:fs";
import { join } from "node:path";
import { root, run, stop, succeeds } from "./run.mjs";

const library = (name) => () => succeeds("pkg-config", "--exists", name);
const program = (name) => () => succeeds("sh", "-c", `command -v ${name}`);
const pythonGtk = () => succeeds("/usr/bin/python3", "-c", "import gi; gi.require_version('Gtk', '3.0')");

// Each row: how to tell that it is there, then its packages for apt, dnf and pacman.
const forTheApp = [
  [program("cc"), "build-essential", "gcc", "base-devel"],
  [program("pkg-config"), "pkg-config", "pkgconf-pkg-config", "pkgconf"],
  [program("git"), "git", "git", "git"],
  // The demo project's tests.
  [program("python3"), "python3", "python3", "python"],
  [library("webkit2gtk-4.1"), "libwebkit2gtk-4.1-dev", "webkit2gtk4.1-devel", "webkit2gtk-4.1"],
  [
    library("ayatana-appindicator3-0.1"),
    "libayatana-appindicator3-dev",
    "libayatana-appindicator-gtk3-devel",
    "libayatana-appindicator",
  ],
  [library("dbus-1"), "libdbus-1-dev", "dbus-devel", "dbus"],
  [library("librsvg-2.0"), "librsvg2-dev", "librsvg2-devel", "librsvg"],
];

const forTheTests = [
  [program("WebKitWebDriver"), "webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0"],
  [program("Xvfb"), "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"],
  [program("dbus-daemon"), "dbus-x11", "dbus-daemon", "dbus"],
  [program("openbox"), "openbox", "openbox", "openbox"],
  [program("xdotool"), "xdotool", "xdotool", "xdotool"],
  [program("ssh-keygen"), "openssh-client", "openssh-clients", "openssh"],
  [program("curl"), "curl", "curl", "curl"],
  [pythonGtk, "python3-gi gir1.2-gtk-3.0", "python3-gobject gtk3", "python-gobject gtk3"],
];

const forThePackageTests = [
  [program("dpkg"), "dpkg", "dpkg", "dpkg"],
  [program("rpm"), "rpm", "rpm", "rpm-tools"],
];

const managers = [
  ["apt-get", "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends"],
  ["dnf", "dnf install -y"],
  ["pacman", "pacman -S --needed --noconfirm"],
];

function installLinuxPackages(needs) {
  const missing = needs.filter(([present]) => !present());
  if (missing.length === 0) return;
  const packages = (column) => missing.map((row) => row[column + 1]).join(" ");
  const column = managers.findIndex(([name]) => program(name)());
  if (column < 0) stop(`Install your system's equivalents of these Debian packages:\n\n  ${packages(0)}`);

  const install = `${managers[column][1]} ${packages(column)}`;
  if (process.getuid() === 0) run("sh", ["-c", install]);
  else if (succeeds("sudo", "-n", "true")) run("sudo", ["sh", "-c", install]);
  else stop(`Some system packages are missing. Install them, then try again:\n\n  sudo sh -c '${install}'`);
}

function requireRust() {
  if (succeeds("cargo", "--version")) return;
  const install =
    process.platform === "win32"
      ? "winget install Rustlang.Rustup   (it offers to install the C++ build tools too)"
      : "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";
  stop(`Rust is missing. Install it, open a new terminal, then try again:\n\n  ${install}`);
}

function installNodeModules() {
  const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
}

/** Makes this machine able to build the app and, with `tests` and `packages`, to test it and its packages. */
export function setUp({ tests, packages }) {
  requireRust();
  const needs = [...forTheApp, ...(tests ? forTheTests : []), ...(packages ? forThePackageTests : [])];
  if (process.platform === "linux") installLinuxPackages(needs);
  if (process.platform === "darwin" && !succeeds("xcode-select", "-p")) {
    stop("Apple's command line tools are missing. Install them, then try again:\n\n  xcode-select --install");
  }
  if (tests && !(succeeds("cargo", "fmt", "--version") && succeeds("cargo", "clippy", "--version"))) {
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
  installNodeModules();
}
