import { build, built, run } from "./run.mjs";

build("sprag-desktop");
run(built("sprag-desktop"), ["--write-bindings", "ui/src/lib/backend/bindings.ts"]);
