<?php
// Plays its most valuable card, and gives away its least valuable. See docs/lines.md.
ini_set('display_errors', 'stderr'); // PHP's warnings must not end up among the answers.

const WORTH = ['ONE_GEM' => 1, 'TWO_GEMS' => 2, 'THREE_GEMS' => 3, 'MAP' => 3];

function value(array $move): int
{
    $card = current($move)['card'] ?? null;
    if ($card === null) {
        return 0;
    }
    $worth = WORTH[explode('_', $card, 3)[2]] ?? 1; // An artifact counts as 1.
    return isset($move['playCard']) ? $worth : -$worth;
}

while (($line = fgets(STDIN)) !== false) {
    $decision = json_decode($line, true)['decision'] ?? null;
    if ($decision !== null) {
        $values = array_map('value', $decision['legalMoves']);
        $best = max($values);
        echo array_search($best, $values), " worth $best\n"; // PHP flushes after each echo.
    }
}
