//! The joints' names, and a value for each of them.

use std::ops::{Index, IndexMut};

/// A side of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodySide {
    /// Towards +y.
    Left,
    /// Towards -y.
    Right,
}

impl BodySide {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of y on this side.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// The other side.
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A group of joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limb {
    /// Neck and head.
    Head,
    /// Shoulder to lower arm.
    Arm(BodySide),
    /// Hip to toe.
    Leg(BodySide),
    /// Between the torso and the hips.
    Waist,
}

macro_rules! joints {
    ($($joint:ident $name:literal $limb:expr, $mirrored:ident $sign:literal;)*) => {
        /// A hinge, by its place in the body. Each robot has some of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Joint {
            $(#[doc = concat!("`", $name, "` in motion files.")] $joint,)*
        }

        const VOCABULARY: [Joint; JOINT_COUNT] = [$(Joint::$joint,)*];

        impl Joint {
            /// The name in motion files.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The limb that the joint belongs to.
            #[inline]
            pub fn limb(self) -> Limb {
                use {BodySide::*, Limb::*};
                (const { &[$($limb,)*] })[self as usize]
            }

            /// The joint that moves like this one in a mirror.
            #[inline]
            pub fn mirrored(self) -> Self {
                (const { &[$(Self::$mirrored,)*] })[self as usize]
            }

            /// The factor from this joint's angle to its mirror image's: rolls and yaws change sign.
            #[inline]
            pub fn mirror_sign(self) -> f64 {
                (const { &[$($sign,)*] })[self as usize]
            }
        }
    };
}

const JOINT_COUNT: usize = 31;

joints! {
    HeadYaw "head_yaw" Head, HeadYaw -1.0;
    HeadPitch "head_pitch" Head, HeadPitch 1.0;
    LeftShoulderPitch "left_shoulder_pitch" Arm(Left), RightShoulderPitch 1.0;
    LeftShoulderYaw "left_shoulder_yaw" Arm(Left), RightShoulderYaw -1.0;
    LeftArmRoll "left_arm_roll" Arm(Left), RightArmRoll -1.0;
    LeftElbow "left_elbow" Arm(Left), RightElbow -1.0;
    RightShoulderPitch "right_shoulder_pitch" Arm(Right), LeftShoulderPitch 1.0;
    RightShoulderYaw "right_shoulder_yaw" Arm(Right), LeftShoulderYaw -1.0;
    RightArmRoll "right_arm_roll" Arm(Right), LeftArmRoll -1.0;
    RightElbow "right_elbow" Arm(Right), LeftElbow -1.0;
    LeftHipYawPitch "left_hip_yaw_pitch" Leg(Left), RightHipYawPitch 1.0;
    LeftHipRoll "left_hip_roll" Leg(Left), RightHipRoll -1.0;
    LeftHipPitch "left_hip_pitch" Leg(Left), RightHipPitch 1.0;
    LeftKnee "left_knee" Leg(Left), RightKnee 1.0;
    LeftAnklePitch "left_ankle_pitch" Leg(Left), RightAnklePitch 1.0;
    LeftAnkleRoll "left_ankle_roll" Leg(Left), RightAnkleRoll -1.0;
    LeftToe "left_toe" Leg(Left), RightToe 1.0;
    RightHipYawPitch "right_hip_yaw_pitch" Leg(Right), LeftHipYawPitch 1.0;
    RightHipRoll "right_hip_roll" Leg(Right), LeftHipRoll -1.0;
    RightHipPitch "right_hip_pitch" Leg(Right), LeftHipPitch 1.0;
    RightKnee "right_knee" Leg(Right), LeftKnee 1.0;
    RightAnklePitch "right_ankle_pitch" Leg(Right), LeftAnklePitch 1.0;
    RightAnkleRoll "right_ankle_roll" Leg(Right), LeftAnkleRoll -1.0;
    RightToe "right_toe" Leg(Right), LeftToe 1.0;
    Waist "waist" Waist, Waist -1.0;
    LeftShoulderRoll "left_shoulder_roll" Arm(Left), RightShoulderRoll -1.0;
    RightShoulderRoll "right_shoulder_roll" Arm(Right), LeftShoulderRoll -1.0;
    LeftElbowPitch "left_elbow_pitch" Arm(Left), RightElbowPitch 1.0;
    RightElbowPitch "right_elbow_pitch" Arm(Right), LeftElbowPitch 1.0;
    LeftHipYaw "left_hip_yaw" Leg(Left), RightHipYaw -1.0;
    RightHipYaw "right_hip_yaw" Leg(Right), LeftHipYaw -1.0;
}

impl Joint {
    /// The Nao's joints, toes included, each after its parent.
    pub const NAO: [Self; 24] = *VOCABULARY.first_chunk().unwrap();

    /// The T1's joints, in the order in which its server reports them.
    #[rustfmt::skip]
    pub const T1: [Self; 23] = {
        use Joint::*;
        [
            HeadYaw, HeadPitch,
            LeftShoulderPitch, LeftShoulderRoll, LeftElbowPitch, LeftElbow,
            RightShoulderPitch, RightShoulderRoll, RightElbowPitch, RightElbow,
            Waist,
            LeftHipPitch, LeftHipRoll, LeftHipYaw, LeftKnee, LeftAnklePitch, LeftAnkleRoll,
            RightHipPitch, RightHipRoll, RightHipYaw, RightKnee, RightAnklePitch, RightAnkleRoll,
        ]
    };

    /// The joints of all robots.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        VOCABULARY.into_iter()
    }

    /// The joint with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|joint| joint.name() == name)
    }

    /// The side of the body, unless the joint is in the middle.
    #[inline]
    pub fn side(self) -> Option<BodySide> {
        match self.limb() {
            Limb::Arm(side) | Limb::Leg(side) => Some(side),
            Limb::Head | Limb::Waist => None,
        }
    }

    /// The joint of the same kind on `side`. Those in the middle are their own.
    #[inline]
    pub fn on(self, side: BodySide) -> Self {
        if self.side() == Some(side) { self } else { self.mirrored() }
    }
}

/// A value for every joint of any robot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joints<T>([T; JOINT_COUNT]);

impl<T> Joints<T> {
    /// Calls `value` for each of [`Joint::all`].
    pub fn from_fn(value: impl FnMut(Joint) -> T) -> Self {
        Self(VOCABULARY.map(value))
    }

    /// Every joint with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Joint, &T)> {
        Joint::all().zip(&self.0)
    }
}

impl Joints<f64> {
    /// The mirror image of these angles or speeds.
    pub fn mirrored(&self) -> Self {
        Self::from_fn(|joint| self[joint.mirrored()] * joint.mirror_sign())
    }
}

impl<T> Index<Joint> for Joints<T> {
    type Output = T;
    fn index(&self, joint: Joint) -> &T {
        &self.0[joint as usize]
    }
}

impl<T> IndexMut<Joint> for Joints<T> {
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint as usize]
    }
}
