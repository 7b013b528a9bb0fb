// Builds the whole Swap Game table once, from a cold start.

#include "reference/distance_table.h"

int main() {
    return gavel::reference::DistanceTable(gavel::reference::Puzzle::swapgame).greatest_distance() == 16 ? 0 : 1;
}
