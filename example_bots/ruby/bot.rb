# A bot without a kit: see docs/protocol.md.
require "grpc"
require "ryzykanci/v1/referee_pb"

V1 = Ryzykanci::V1 # Not included: its Symbol would clash with Ruby's.

# One game's state and strategy: play the most valuable card, and leave the rest to chance.
class Game
  WORTH = { 1 => 1, 2 => 2, 3 => 3, 8 => 3 }.freeze # By symbol. An artifact counts as 1.

  def initialize(start)
    @random = Random.new(start.random_seed)
  end

  # Returns an index into the legal moves.
  def choose(decision)
    moves = decision.legal_moves
    (0...moves.size).max_by { |index| worth(moves[index]) + @random.rand }
  end

  private

  def worth(move)
    return 0 unless move.kind == :play_card

    card = V1::Card.resolve(move.play_card.card) # From :CARD_GUIDE_MAP to 38.
    WORTH.fetch(card % 10, 1)
  end
end

def answer(games, decision)
  id = decision.game_id
  games[id] = Game.new(decision.start) if decision.start
  V1::Answer.new(game_id: id, move_index: games.fetch(id).choose(decision))
rescue StandardError => e
  warn e.full_message
  V1::Answer.new(game_id: id, error: e.inspect) # Forfeits this game alone.
end

address, token = ENV.values_at("RYZYKANCI_ADDRESS", "RYZYKANCI_TOKEN")
abort "The referee starts this bot. Try: ryzykanci check #{__dir__}" unless address && token

# Not a stub's bidi_streamer: when the stream ends, that waits forever for our next message.
channel = GRPC::Core::Channel.new(address, {}, :this_channel_is_insecure)
deadline = GRPC::Core::TimeConsts::INFINITE_FUTURE
call = channel.create_call(nil, nil, "/ryzykanci.v1.RefereeService/Play", nil, deadline)
stream = GRPC::ActiveCall.new(call, V1::BotMessage.method(:encode),
                              V1::RefereeMessage.method(:decode), deadline, started: false)

games = {}
stream.remote_send(V1::BotMessage.new(hello: { token: token, max_games: 512 }))
stream.each_remote_read_then_finish do |message|
  message.finished.each { |over| games.delete(over.game_id) }
  answers = message.decisions.map { |decision| answer(games, decision) }
  stream.remote_send(V1::BotMessage.new(answers: { answers: answers }))
end
