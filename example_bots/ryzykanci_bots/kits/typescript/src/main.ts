import { run } from "./kit/runtime.js";

// Stack traces name your .ts files. Unlike --enable-source-maps, this does not load gRPC's maps too.
process.setSourceMapsEnabled(true);
const { Strategy } = await import("./strategy.js");

run(Strategy);
