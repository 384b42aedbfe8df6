package reader

func portalPath(folder int64) string { return "/portal/" + decimal(folder) }

func approveApplicant(v *visit) error {
	if _, err := v.user.Approve(v.ctx, v.id(), v.number("applicant")); err != nil {
		return err
	}
	return v.done(portalPath(v.id()), notice{Text: "The site is now a member."})
}

// declineApplicants declines the one that the form names, or else all.
func declineApplicants(v *visit) error {
	if err := v.user.Decline(v.ctx, v.id(), v.number("applicant")); err != nil {
		return err
	}
	return v.done(portalPath(v.id()), notice{Text: "Declined."})
}
