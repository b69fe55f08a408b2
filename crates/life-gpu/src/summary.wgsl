// Adds up a slab's population, and two sums of its words mixed with their places as a fingerprint.

struct Slab {
    // The words of layer 0, which come first.
    counted: u32,
    words: u32,
    number: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var<storage> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;

fn mix(value: u32) -> u32 {
    let spread = (value ^ (value >> 16u)) * 0x9E3779B1u;
    let again = (spread ^ (spread >> 15u)) * 0x85EBCA6Bu;
    return again ^ (again >> 13u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    var own = vec3u();
    for (var at = thread.x; at < slab.words; at += 64u * groups.x) {
        let mixed = mix(cells[at] ^ mix(at));
        own += vec3u(select(0u, countOneBits(cells[at]), at < slab.counted), mixed, mix(mixed + at));
    }
    atomicAdd(&sums[3u * slab.number], own.x);
    atomicAdd(&sums[3u * slab.number + 1u], own.y);
    atomicAdd(&sums[3u * slab.number + 2u], own.z);
}
