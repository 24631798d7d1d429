// Builds this platform's packages into target/packages:  npm run package [-- KIND...]
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./release/bundle.mjs";
import { bundlesFor, thisPlatform } from "./release/files.mjs";
import { root, stop, tauri } from "./run.mjs";
import { setUp } from "./setup.mjs";

if (!thisPlatform)
  stop(`There are no packages for ${process.platform} on ${process.arch}. Use \`npm start\`.`);
const possible = bundlesFor(thisPlatform);
const kinds = process.argv.length > 2 ? process.argv.slice(2) : possible;
if (kinds.some((kind) => !possible.includes(kind))) stop(`Choose from: ${possible.join(", ")}`);

// A workflow passes a secret that was never set as empty, and the bundler would try to sign with it.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith("APPLE_") && !value) delete process.env[name];
}
const signing = {
  // Without a certificate the app is signed ad hoc, or Apple silicon would call it damaged.
  macOS: process.env.APPLE_CERTIFICATE ? {} : { signingIdentity: "-" },
  windows: {
    certificateThumbprint: process.env.WINDOWS_CERTIFICATE_THUMBPRINT || null,
    timestampUrl: process.env.WINDOWS_TIMESTAMP_URL || null,
  },
};

setUp({ tests: false });
// One build for both programs, so that what they share is compiled once.
tauri(["build", "--no-bundle", "--", "--locked", "-p", "sprag-desktop", "-p", "sprag-cli"]);
const into = join(root, "target/packages");
rmSync(into, { recursive: true, force: true });
bundle({ kinds, into, config: { bundle: signing } });
console.log(`\nThe packages are in ${into}`);
