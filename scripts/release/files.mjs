/** What a release consists of. The updaters and the install scripts rely on these names. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../run.mjs";

export const version = /^version = "(.+)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8"))[1];

/** By the name that the update manifest gives each, with Node's words for it. */
export const platforms = {
  "linux-x86_64": { os: "linux", cpu: "x64" },
  "linux-aarch64": { os: "linux", cpu: "arm64" },
  "darwin-x86_64": { os: "darwin", cpu: "x64" },
  "darwin-aarch64": { os: "darwin", cpu: "arm64" },
  "windows-x86_64": { os: "win32", cpu: "x64" },
};

export const thisPlatform = Object.keys(platforms).find(
  (name) => platforms[name].os === process.platform && platforms[name].cpu === process.arch,
);

/** Each of the app's packages, by the bundler's name for it. */
export const bundles = {
  deb: { os: "linux", ending: ".deb" },
  rpm: { os: "linux", ending: ".rpm" },
  appimage: { os: "linux", ending: ".AppImage" },
  // An app that came from the disk image is updated from the archive.
  dmg: { os: "darwin", ending: ".dmg", updates: false },
  app: { os: "darwin", ending: ".app.tar.gz" },
  nsis: { os: "win32", ending: "-setup.exe" },
};

export const bundlesFor = (platform) =>
  Object.keys(bundles).filter((kind) => bundles[kind].os === platforms[platform].os);

// No name holds the version, so that a link to the latest release's file stays true.
export const appFile = (platform, kind) => `sprag-desktop-${platform}${bundles[kind].ending}`;
export const commandFile = (platform) =>
  `sprag-${platform}${platforms[platform].os === "win32" ? ".exe" : ""}`;

/** Where the newest manifest is, below the address of the releases. */
export const MANIFEST = "/latest/download/latest.json";
