// The bot's end of the gRPC stream.

import { fileURLToPath } from "node:url";
import { credentials, loadPackageDefinition, type StatusObject, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { ProtoGrpcType } from "../../generated/referee.js";
import type { RefereeMessage } from "../../generated/ryzykanci/v1/RefereeMessage.js";
import { type BotClass, Games } from "./games.js";

const BY_HAND = `This is a bot for Ryzykanci. The referee starts it, so run this in its folder:

    ryzykanci play . greedy

To start it yourself, say in a debugger, run \`ryzykanci play attach greedy\` and set the two
variables that it prints.`;

/** Plays until the referee ends the stream, and then ends the process. */
export function run(botClass: BotClass): void {
  const { RYZYKANCI_ADDRESS: address, RYZYKANCI_TOKEN: token } = process.env;
  if (!address || !token) {
    console.error(BY_HAND);
    process.exit(2);
  }

  const games = new Games(botClass);
  const stream = connect(address).play();
  stream.on("data", (message: RefereeMessage) => {
    stream.write({ answers: { answers: games.answer(message) } });
  });
  stream.on("error", (error) => {
    console.error(`Lost the referee at ${address}: ${error.message}`);
    process.exit(1);
  });
  stream.on("status", ({ code }: StatusObject) => {
    if (code === status.OK) process.exit(0);
  });
  stream.write({ hello: { token, maxGames: botClass.maxGames } });
}

function connect(address: string) {
  const definition = loadSync("ryzykanci/v1/referee.proto", {
    // This file runs from dist/src/kit/.
    includeDirs: [fileURLToPath(new URL("../../../proto", import.meta.url))],
    // These three must agree with the generator's options in build.js.
    enums: Number,
    defaults: true,
    oneofs: true,
  });
  const { ryzykanci } = loadPackageDefinition(definition) as unknown as ProtoGrpcType;
  return new ryzykanci.v1.RefereeService(address, credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
    "grpc.enable_retries": 0,
    "grpc.max_receive_message_length": -1,
  });
}
