// Runs one file on one of lifelib's engines and prints the population.
// Usage: lifelib_driver tiles|hashlife|streamlife FILE GENERATIONS
#include "pattern2.h"
#include "streamlife.h"
#include "upattern.h"

#include <iostream>
#include <string>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    const uint64_t generations = std::stoull(arguments[3]);
    const std::string engine = arguments[1];
    apg::lifetree_abstract<uint32_t> *tree;
    if (engine == "streamlife") {
        tree = new apg::streamtree<uint32_t, 1>(4000);
    } else {
        tree = new apg::lifetree<uint32_t, 1>(4000);
    }
    apg::pattern start(tree, std::string(arguments[2]));
    if (engine == "tiles") {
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
