// Times the simulator. bench/simulators.py says what it reads and prints.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"time"

	"bot/ryzykanci/sim"
)

func main() {
	dice := sim.NewDice(1)
	var starts [100]sim.State
	for i := range starts {
		starts[i] = sim.Must(sim.NewState(4, sim.StandardDeck(), &dice))
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		playouts := sim.Must(strconv.Atoi(lines.Text()))
		started, cards := time.Now(), 0
		for i := range playouts {
			state := starts[i%len(starts)]
			state.PlayOutRandomly(1, &dice)
			cards += state.Treasures[0].Len()
		}
		fmt.Println(time.Since(started).Seconds(), cards)
	}
}
