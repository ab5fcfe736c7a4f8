//! The results of the mutation tasks, each as a [`Render`](crate::Render).

mod cells;
mod compare;
mod diff;
mod run;
mod summary;
