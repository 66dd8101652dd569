// Answers questions about the rules with the kit's own functions, one line for each.
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "kit/rules.h"

using namespace ryzykanci;

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string question;
    int threat = 0;
    int position = 0;
    words >> question;
    if (question == "outcomes") words >> threat >> position;
    const Cards cards = to_cards(std::vector<int>(std::istream_iterator<int>(words), {}));

    if (question == "card") {
      std::cout << character(cards.at(0)) << ' ' << symbol(cards.at(0));
    } else if (question == "score") {
      std::cout << score(cards);
    } else {
      const char* bar = "";
      for (const Cards& lost : outcomes(static_cast<Threat>(threat), cards, position)) {
        std::cout << bar;
        for (std::size_t i = 0; i < lost.size(); ++i) std::cout << (i > 0 ? " " : "") << lost[i];
        bar = "|";
      }
    }
    std::cout << '\n';
  }
}
