"""From marks to what people read: the grade sheet and each student's feedback."""
