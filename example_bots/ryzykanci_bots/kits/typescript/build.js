// Installs the packages if their list has changed, generates types from proto/, and compiles.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

const stamp = "node_modules/.installed";
const wanted = createHash("sha256")
  .update(`${process.platform} ${process.arch}`)
  .update(readFileSync("package.json"))
  .update(readFileSync("package-lock.json"))
  .digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  // On Windows only a shell can start npm.
  run("npm ci --include=dev --no-audit --no-fund --no-update-notifier", [], { shell: true });
  writeFileSync(stamp, wanted);
}

for (const folder of ["generated", "dist"]) rmSync(folder, { recursive: true, force: true });

run(process.execPath, [
  "node_modules/@grpc/proto-loader/build/bin/proto-loader-gen-types.js",
  // These three must agree with the loader's options in src/kit/runtime.ts.
  "--enums=Number",
  "--defaults",
  "--oneofs",
  "--includeComments",
  "--grpcLib=@grpc/grpc-js",
  "--importFileExtension=.js",
  "--outputTemplate=%s",
  "--inputTemplate=%sInput",
  "--includeDirs=proto",
  "--outDir=generated",
  "ryzykanci/v1/referee.proto",
]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
