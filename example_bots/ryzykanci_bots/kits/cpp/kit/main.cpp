// The bot's end of the stream. No other file of the kit includes gRPC's headers, which are slow.
#include <grpcpp/grpcpp.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include "kit/games.h"
#include "ryzykanci/v1/referee.grpc.pb.h"

namespace ryzykanci {
namespace {

// How many games may be under way at once. Lower it if each takes much memory.
constexpr int kMaxGames = 512;

constexpr char kByHand[] =
    R"(This is a bot for Ryzykanci. The referee starts it, so run one of these in its folder:

    ryzykanci play . greedy
    ryzykanci tournament . greedy saboteur random

To start it yourself, say in a debugger, run `ryzykanci play attach greedy` and set the two
variables that it prints.
)";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

grpc::Status play(const std::string& address, const std::string& token) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  const auto referee = RefereeService::NewStub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  const auto stream = referee->Play(&context);

  // After a failed Write, Read fails too, and Finish says why.
  BotMessage greeting;
  greeting.mutable_hello()->set_token(token);
  greeting.mutable_hello()->set_max_games(kMaxGames);
  stream->Write(greeting);

  Games games;
  RefereeMessage message;
  while (stream->Read(&message)) stream->Write(games.answer(message));
  return stream->Finish();
}

}  // namespace
}  // namespace ryzykanci

int main() {
  const std::string address = ryzykanci::variable("RYZYKANCI_ADDRESS");
  const std::string token = ryzykanci::variable("RYZYKANCI_TOKEN");
  if (address.empty() || token.empty()) {
    std::cerr << ryzykanci::kByHand;
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // So that a crash loses none of the output.

  const grpc::Status status = ryzykanci::play(address, token);
  if (status.ok()) return 0;
  std::cerr << "Lost the referee at " << address << ": " << status.error_message() << '\n';
  return 1;
}
