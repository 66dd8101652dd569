//! Answers the test vectors with the kit's own functions.

use ryzykanci::{Card, Threat, score};

fn cards(numbers: &[i32]) -> Vec<Card> {
    numbers.iter().map(|&n| n.try_into().unwrap()).collect()
}

fn joined(cards: &[Card]) -> String {
    let numbers: Vec<String> = cards.iter().map(|&c| (c as i32).to_string()).collect();
    numbers.join(" ")
}

fn main() {
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let mut words = line.split_whitespace();
        let question = words.next().unwrap();
        let numbers: Vec<i32> = words.map(|word| word.parse().unwrap()).collect();
        match (question, numbers.as_slice()) {
            ("card", &[number]) => {
                let card = Card::try_from(number).unwrap();
                println!("{} {}", card.character() as i32, card.symbol() as i32);
            }
            ("score", pile) => println!("{}", score(&cards(pile))),
            ("outcomes", [threat, position, row @ ..]) => {
                let threat = Threat::try_from(*threat).unwrap();
                let outcomes = threat.outcomes(&cards(row), *position as usize);
                let losses: Vec<String> = outcomes.iter().map(|lost| joined(lost)).collect();
                println!("{}", losses.join("|"));
            }
            _ => panic!("unknown question: {line}"),
        }
    }
}
