//! Opt-in tests on rcssserver3d in sync mode:
//!
//! ```sh
//! RABONA_SERVER='rcssserver3d --agent-port {agent_port} --server-port {monitor_port}' cargo test -- --ignored
//! ```

use crate::command::json;

fn server() -> String {
    std::env::var("RABONA_SERVER")
        .expect("RABONA_SERVER must hold the command that starts the server")
}

#[test]
#[ignore = "needs rcssserver3d"]
fn skills_measure_within_five_percent_of_the_twin() {
    for (task, name) in [
        ("walk --gait ik --episodes 5", "forward_m_s"),
        ("walk --gait learned --episodes 5", "forward_m_s"),
        ("sprint --type 4 --episodes 10", "forward_m_s"),
        ("dribble --type 4 --episodes 10", "forward_m_s"),
        ("get-up --episodes 40", "recovery_s"),
        ("kick --type 4 --episodes 20", "distance_m"),
    ] {
        let [twin, real] = [&[][..], &["--server", &server()]]
            .map(|more| json(&format!("eval {task}"), more)[name].as_f64().unwrap());
        assert!(
            (real / twin - 1.0).abs() <= 0.05,
            "{name}: {real} on the server, {twin} on the twin"
        );
    }
}

#[test]
#[ignore = "needs rcssserver3d"]
fn every_type_gets_up_nineteen_times_in_twenty() {
    for robot_type in 0..5 {
        let line = format!("eval get-up --episodes 60 --type {robot_type}");
        let get_up = json(&line, &["--server", &server()]);
        assert!(get_up["success_rate"].as_f64() >= Some(0.95), "{get_up}");
    }
}

#[test]
#[ignore = "needs rcssserver3d"]
fn the_keeper_stops_seven_ground_shots_in_ten() {
    let dive = json("eval dive --episodes 40", &["--server", &server()]);
    assert!(dive["success_rate"].as_f64() >= Some(0.7), "{dive}");
}

#[test]
#[ignore = "needs rcssserver3d"]
fn a_lone_striker_scores() {
    let game = json("match --players 1 --right random --seconds 60", &["--server", &server()]);
    assert!(game["left"]["goals"].as_u64() >= Some(1), "{game}");
}
