// Runs one file on one of lifelib's engines and prints the population.
// Usage: lifelib_driver tiles|hashlife FILE GENERATIONS
#include "pattern2.h"
#include "upattern.h"

#include <iostream>
#include <string>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    const uint64_t generations = std::stoull(arguments[3]);
    apg::lifetree<uint32_t, 1> tree(4000);
    apg::pattern start(&tree, std::string(arguments[2]));
    if (std::string(arguments[1]) == "tiles") {
        apg::upattern<apg::VTile28, 28, 28> tiles;
        std::vector<apg::bitworld> planes = {start.flatlayer(0)};
        tiles.insertPattern(planes);
        tiles.advance(0, 0, generations);
        std::cout << tiles.totalPopulation() << std::endl;
    } else {
        // lifelib counts modulo a number of the caller's choice.
        std::cout << start[generations].popcount(1000000007) << std::endl;
    }
    // Like the other programs, leave the freeing of memory to the system.
    std::_Exit(0);
}
