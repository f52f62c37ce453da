"""A team that chases the ball:  python chase.py match --right random [--robot t1]"""

from cmath import phase

import rabona


def chase(world: rabona.World, skills: rabona.Skills) -> None:
    home = complex(-3, 1.5 * (world.number - 6))
    if world.allows_beam:
        skills.beam(home)
    elif world.am_nearest_to_ball:
        shot = world.their_goal - world.ball.position
        skills.kick(phase(shot), abs(shot) + 2)
    else:
        skills.go_to(home)


if __name__ == "__main__":
    rabona.main(rabona.Team(chase, name="Chasers"))
