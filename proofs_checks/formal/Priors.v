(** Ways to make a prior: an atom, the uniform law, a density, and an image. *)

From Tweedie Require Export Lebesgue.

Definition atom (a : R) : Prior.
Proof. refine {| integrable _ := True; integral f := f a |}; auto. Defined.

Definition uniform : Prior.
Proof.
  refine {| integrable := continuity; integral f := RInt f 0 1 |}; [| | |easy].
  - intros a f g Cf Cg; split; [continuous|].
    apply is_RInt_unique, @is_RInt_plus; [apply @is_RInt_scal|]; now apply is_RInt_of.
  - intros f Cf Pos; apply RInt_ge_0; auto using Rle_0_1, ex_RInt_of.
  - intros f Cf Pos; apply RInt_gt_0; auto using Rlt_0_1, continuity_at.
Defined.

(** The prior w dF. *)
Definition weighted (F : Prior) (w : R -> R) : continuity w -> (forall x, 0 < w x) -> Prior.
Proof.
  intros Cw Pos; refine {| integrable f := integrable F (fun x => f x * w x);
                           integral f := integral F (fun x => f x * w x) |}.
  - intros a f g If Ig.
    apply (is_integral_ext (is_integral_linear a (integrates If) (integrates Ig))); intros; ring.
  - intros f I H; apply (nonnegative F _ I); auto using Rmult_le_pos, Rlt_le.
  - intros f I H; apply (positive F _ I); auto using Rmult_lt_0_compat.
  - intros f g Cf I H; eapply dominated; [continuous|exact I|]; intros x; cbv beta.
    rewrite Rabs_mult, (Rabs_pos_eq (w x)); auto using Rmult_le_compat_r, Rlt_le.
Defined.

(** The law of h(x), where x has the law F. *)
Definition image (F : Prior) (h : R -> R) : continuity h -> Prior.
Proof.
  intros Ch; refine {| integrable f := integrable F (fun x => f (h x));
                       integral f := integral F (fun x => f (h x)) |}.
  - intros a f g; apply linear.
  - intros f I H; now apply nonnegative.
  - intros f I H; now apply positive.
  - intros f g Cf I H; eapply dominated;
      [exact (continuity_comp h f Ch Cf)|exact I|intros; apply H].
Defined.
