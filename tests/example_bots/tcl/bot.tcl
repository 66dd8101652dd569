# Faces the threat that costs least, and makes every other move at random.

# The cards that each threat takes, as a pattern for their names.
set takes {
    THREAT_SWAMP CHALICE|STATUETTE          THREAT_SPIDER_NEST RING|STATUETTE
    THREAT_COLLAPSING_TEMPLE CHALICE|ANKH   THREAT_VOLCANO _RING|ANKH
    THREAT_CRASH_LANDING ONE_GEM|TWO_GEMS   THREAT_NATIVE ONE_GEM|THREE_GEMS
    THREAT_STORM GUIDE|AERONAUT|PROFESSOR   THREAT_AVALANCHE ADVENTURER|COLLECTOR|HUNTER
    THREAT_JAGUAR MAP
}

# Roughly what these cards will score.
proc worth {cards} {
    set sum 0
    foreach card $cards {
        incr sum [switch -glob $card {*_THREE_GEMS - *_MAP {expr 3} *_ONE_GEM {expr 1}
            default {expr 2}}]
    }
    return $sum
}

# The points that a faceThreat move takes from this row.
proc cost {move row} {
    dict with move {}
    if {[dict exists $::takes $threat]} {
        return [worth [lsearch -all -inline -regexp $row [dict get $::takes $threat]]]
    }
    if {[llength $row] < 2} {return 0}
    switch $threat {
        THREAT_TRAP {worth [list [lindex $row 0] [lindex $row end]]}
        THREAT_ROPE_BRIDGE {worth [lrange $row $position $position+1]}
        default {expr {2.0 * [worth $row] / [llength $row]}}
    }
}

# A number from 0 to n - 1, from this game's own generator.
proc random {game n} {
    set ::seed($game) [expr {($::seed($game) * 1664525 + 1013904223) % 2**32}]
    expr {$::seed($game) * $n >> 32}
}

proc choose {decision} {
    dict with decision {}
    if {[info exists start]} {set ::seed($gameId) [dict get $start randomSeed]}
    if {![dict exists [lindex $legalMoves 0] faceThreat]} {
        return [random $gameId [llength $legalMoves]]
    }
    set row [dict get [lindex [dict get $view players] [dict get $view seat]] expedition]
    set costs [lmap move $legalMoves {cost [dict get $move faceThreat] $row}]
    set best [lindex [lsort -real -indices $costs] 0]
    return "$best costs about [lindex $costs $best]"
}

while {[gets stdin line] >= 0} {
    # No string has punctuation in it, so this turns the JSON into nested dicts and lists.
    set message [lindex [string map {[ \{ ] \} : { } , { }} $line] 0]
    if {[dict exists $message decision]} {
        puts [choose [dict get $message decision]]
        flush stdout
    } elseif {[dict exists $message finished]} {
        unset -nocomplain seed([dict get $message finished gameId])
    }
}
