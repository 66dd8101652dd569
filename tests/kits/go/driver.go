// Answers questions about the test vectors with the kit's functions.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
)

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		switch words[0] {
		case "card":
			card := pb.Card(number(words[1]))
			fmt.Printf("%d %d\n", ryzykanci.CharacterOf(card), ryzykanci.SymbolOf(card))
		case "score":
			fmt.Println(ryzykanci.Score(cards(words[1:])))
		case "outcomes":
			threat, position := pb.Threat(number(words[1])), number(words[2])
			var outcomes []string
			for _, lost := range ryzykanci.Outcomes(threat, cards(words[3:]), position) {
				outcomes = append(outcomes, strings.Trim(fmt.Sprintf("%d", lost), "[]"))
			}
			fmt.Println(strings.Join(outcomes, "|"))
		default:
			log.Fatalf("unknown question %q", words[0])
		}
	}
}

func cards(words []string) (cards []pb.Card) {
	for _, word := range words {
		cards = append(cards, pb.Card(number(word)))
	}
	return cards
}

func number(word string) int32 {
	n, err := strconv.Atoi(word)
	if err != nil {
		log.Fatal(err)
	}
	return int32(n)
}
