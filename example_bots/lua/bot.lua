-- Plays its most valuable card, and gives away its least valuable. See docs/lines.md.
local WORTH = { ONE_GEM = 1, TWO_GEMS = 2, THREE_GEMS = 3, MAP = 3 } -- An artifact counts as 1.

-- Lua has no JSON library, but the referee's JSON is nearly a Lua table.
local function decode(line)
  local source = line:gsub("%[", "{"):gsub("%]", "}"):gsub('"(%w+)":', '["%1"]=')
  return assert(load("return " .. source))()
end

local function value(move)
  local kind, fields = next(move)
  if not fields.card then
    return 0
  end
  local worth = WORTH[fields.card:match("^CARD_%u+_(.+)")] or 1
  return kind == "playCard" and worth or -worth
end

for line in io.lines() do
  local decision = decode(line).decision
  if decision then
    local moves, best = decision.legalMoves, 1
    for index, move in ipairs(moves) do
      if value(move) > value(moves[best]) then
        best = index
      end
    end
    print(best - 1 .. " worth " .. value(moves[best])) -- Lua counts from 1, the referee from 0.
    io.stdout:flush()
  end
end
