// The whole game, for bots that search, and what one seat can know of it.
//
// A State is a flat value: assign it to copy it. Playing it out allocates nothing. Nothing in this
// folder knows of the protocol: kit/convert.h converts to and from its types.
#pragma once

#include "simulator/apply.h"
#include "simulator/knowledge.h"
#include "simulator/legal.h"
#include "simulator/playout.h"
#include "simulator/scoring.h"
#include "simulator/state.h"
#include "simulator/text.h"
#include "simulator/view.h"
