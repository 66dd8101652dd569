#include "kit/rules.h"

#include <stdexcept>
#include <string>

#include "kit/convert.h"
#include "simulator/scoring.h"

namespace ryzykanci {

int score(const Cards& pile) {
  sim::Pile seen;
  for (Card card : pile) {
    if (card != CARD_UNSPECIFIED) seen.add(to_sim(card));
  }
  return sim::score(seen);
}

std::vector<Cards> outcomes(Threat threat, const Cards& row, int position) {
  const int size = static_cast<int>(row.size());
  if (threat == THREAT_UNSPECIFIED) return {Cards()};
  if (size >= 2 && threat == THREAT_ROPE_BRIDGE && (position < 0 || position >= size - 1)) {
    throw std::out_of_range("this row has no two neighbours at position " +
                            std::to_string(position));
  }
  if (size >= 2 && threat == THREAT_SANDSTORM) {
    std::vector<Cards> pairs;
    for (int left = 0; left < size; ++left) {
      for (int right = left + 1; right < size; ++right) pairs.push_back({row[left], row[right]});
    }
    return pairs;
  }
  sim::Row simulated;
  for (Card card : row) simulated.add(to_sim(card));
  Cards lost;
  for (int index : sim::losses(to_sim(threat), simulated, position)) lost.push_back(row[index]);
  return {lost};
}

}  // namespace ryzykanci
