<?xml version="1.0" encoding="UTF-8"?>
<coverage line-rate="0.7143" branch-rate="0" complexity="0" lines-covered="5" lines-valid="7" branches-covered="0" branches-valid="0" timestamp="0" version="testsift 1">
	<packages>
		<package name="." line-rate="0.7143" branch-rate="0" complexity="0">
			<classes>
				<class name="src/fare.py" filename="src/fare.py" line-rate="0.7143" branch-rate="0" complexity="0">
					<methods/>
					<lines>
						<line number="5" hits="1"/>
						<line number="6" hits="0"/>
						<line number="7" hits="1"/>
						<line number="8" hits="1"/>
						<line number="9" hits="1"/>
						<line number="10" hits="1"/>
						<line number="14" hits="0"/>
					</lines>
				</class>
			</classes>
		</package>
	</packages>
	<result pass="1" />
</coverage>
