"""The one place where the flow meets the turn. Without a flow, every act is admitted and nothing is led."""
