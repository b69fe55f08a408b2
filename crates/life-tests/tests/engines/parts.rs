//! The tables and shortcuts that the engines rely on.

use life_core::{Rule, testing};
use proptest::prelude::*;

use crate::common::config;

const HEADINGS: [(i64, i64); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

#[test]
fn every_name_gives_its_own_rule() {
    for (names, rule) in testing::NAMED_RULES {
        for name in *names {
            assert_eq!(&name.parse::<Rule>().unwrap().to_string(), rule, "{name}");
        }
    }
}

#[test]
fn each_rule_has_its_own_symmetries() {
    for (rule, count) in [("B3/S23", 8), ("B2/S013V", 8), ("B2/S34H", 12), ("W90", 2), ("W110", 1)]
    {
        assert_eq!(testing::symmetry_count(&rule.parse().unwrap()), count, "{rule}");
    }
}

#[test]
fn the_glider_s_listed_phases_are_those_of_life() {
    for [listed, stepped] in HEADINGS.map(testing::glider_phases) {
        assert!(listed.is_some());
        assert_eq!(listed, stepped);
    }
}

#[test]
fn only_some_rules_have_the_speed_limit() {
    for (rule, expected) in
        [("B3/S23", true), ("B36/S238", true), ("B3/S234", false), ("B2/S", false)]
    {
        let rule = rule.parse().unwrap();
        assert_eq!(
            HEADINGS.map(|heading| testing::has_speed_limit(&rule, heading)),
            [expected; 4],
            "{rule}"
        );
    }
}

/// Fingerprints are taken every 240 generations, which 6 divides and 7 does not.
#[test]
fn equal_fingerprints_alone_prove_nothing() {
    assert_eq!([7, 6].map(testing::period_of_counter), [None, Some(240)]);
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn the_shared_sort_is_the_stable_one(items in prop::collection::vec((0..6u8, any::<u8>()), 0..60)) {
        let (mut sorted, mut expected) = (items.clone(), items);
        testing::sort_by_key(&mut sorted, |item| item.0).unwrap();
        expected.sort_by_key(|item| item.0);
        prop_assert_eq!(sorted, expected);
    }
}
