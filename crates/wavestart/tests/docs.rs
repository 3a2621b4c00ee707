//! The manual's generated page.

#[test]
fn the_rule_reference_is_current() {
    expect_test::expect_file!["../../../docs/rules.md"]
        .assert_eq(&wavestart::export::rule_reference());
}
