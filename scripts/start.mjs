import { build, built, run } from "./run.mjs";
import { setUp } from "./setup.mjs";

setUp({ tests: false });
run("npm", ["run", "build:ui"]);
build("sprag-desktop", "sprag");
// npm moves to the package's folder; a folder named on the command line is relative to where the person was.
run(built("sprag-desktop"), process.argv.slice(2), { cwd: process.env.INIT_CWD });
